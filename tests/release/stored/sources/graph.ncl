// gadgetry generate graph --size 2 --seed 0 --answer yes
ncl
edge e1 v1 v2 2
edge e2 v2 v1 2
edge e3 v1 v2 2
target e3
