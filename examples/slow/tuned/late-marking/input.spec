# Print the fewest steps from the first cell to the last, or -1.
h,w:1..300; h*{ g:[.#]{w} }
