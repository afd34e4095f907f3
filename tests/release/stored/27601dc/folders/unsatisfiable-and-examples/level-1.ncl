ncl
edge left and l 1
edge right and r 1
edge out top and 2
inflow l 0
inflow r 0
inflow top 0
target out
