# Print where p first occurs in s, or -1.
s:[a-z]{1..2e5}; p:[a-z]{1..2e5}
