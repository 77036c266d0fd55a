# Print how many times p occurs in s, counting overlaps.
s:[a-z]{1..1e5}; p:[a-z]{1..1e5}
