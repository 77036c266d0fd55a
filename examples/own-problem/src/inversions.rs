//! An inversion is a pair of elements in which the earlier is the greater.

pub fn count_inversions(a: &[i32]) -> usize {
    sort_and_count(&mut a.to_vec(), &mut Vec::with_capacity(a.len()))
}

fn sort_and_count(a: &mut [i32], merged: &mut Vec<i32>) -> usize {
    if a.len() < 2 {
        return 0;
    }
    let (left, right) = a.split_at_mut(a.len() / 2);
    let mut count = sort_and_count(left, merged) + sort_and_count(right, merged);
    let mut taken = 0;
    merged.clear();
    for &value in &*right {
        // Change `<=` to `<` here to see a failure.
        while taken < left.len() && left[taken] <= value {
            merged.push(left[taken]);
            taken += 1;
        }
        count += left.len() - taken;
        merged.push(value);
    }
    merged.extend(&left[taken..]);
    a.copy_from_slice(merged);
    count
}
