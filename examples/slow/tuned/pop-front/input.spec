# A positive x joins a queue, and 0 takes its oldest item, if any. Print the sum of those taken.
q:1..5e5; q*{ x:0..1e9 }
