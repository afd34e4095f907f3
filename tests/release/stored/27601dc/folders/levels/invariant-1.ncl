ncl
edge e1 v3 v1 1
edge e2 v1 v2 1
edge e3 v4 v1 2
edge e4 v3 v2 1
edge e5 v2 v4 2
edge e6 v4 v3 2
target e6
