// gadgetry generate deep-graph --size 8 --seed 0 --answer yes
ncl
edge e1 v5 v1 2
edge e2 v1 v2 2
edge e3 v1 v4 2
edge e4 v2 v3 1
edge e5 v4 v2 1
edge e6 v6 v4 1
edge e7 v8 v5 2
edge e8 v6 v7 1
edge e9 v5 v6 2
edge e10 v3 v7 1
edge e11 v8 v3 2
edge e12 v7 v8 2
target e9
