ncl
// An AND vertex: its blue edge can point out once both red edges point in.
edge left and l red
edge right and r red
edge out top and blue
inflow l 0
inflow r 0
inflow top 0
target out
