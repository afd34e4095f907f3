// gadgetry generate deep-graph --size 8 --seed 0 --answer no
ncl
edge e1 v1 v2 1
edge e2 v1 v3 1
edge e3 v4 v1 2
edge e4 v3 v5 2
edge e5 v2 v4 2
edge e6 v6 v3 1
edge e7 v5 v2 1
edge e8 v7 v6 2
edge e9 v8 v5 1
edge e10 v4 v7 2
edge e11 v6 v8 1
edge e12 v7 v8 2
target e3
