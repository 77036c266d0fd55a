# Count, modulo 1e9+7, the right-and-down paths from the top left to the bottom right that touch no X.
h,w:1..1000; h*{ g:[.X]{w} }
