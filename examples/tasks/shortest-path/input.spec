# Print the least total weight of a path from vertex 1 to vertex n in the undirected graph.
n:2..1e5 m:n-1..2e5; graph(n,m,connected) w:1..1e9
