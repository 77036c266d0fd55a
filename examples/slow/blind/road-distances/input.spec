n:2..1e5 m:n-1..2e5; graph(n,m,connected) w:1..1e9
