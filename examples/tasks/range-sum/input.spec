# Query "1 i x" sets a[i] to x, and query "2 l r" prints the sum of a[l] to a[r].
n,q:1..2e5; a[n]:0..1e9; q*{ 1 i:1..n x:0..1e9 | 2 l:1..n r:l..n }
