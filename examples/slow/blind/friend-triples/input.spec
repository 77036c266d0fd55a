n:3..2e5 m:1..2e5; graph(n,m)
