# Print how many parts the graph has.
n:1..2e5 m:0..1e5; m*{ u,v:1..n }
