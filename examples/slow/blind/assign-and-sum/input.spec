n,q:1..1e5; a[n]:1..1e6; q*{ 1 l:1..n r:l..n x:1..1e6 | 2 u:1..n v:u..n }
