use std::io::{self, Read};

fn cross(board: &[Vec<u8>], i: usize, j: usize) -> usize {
    let (mut best, mut across, mut down) = (1, 1, 1);
    for k in 1..board.len() {
        across = if board[i][k] == board[i][k - 1] { across + 1 } else { 1 };
        down = if board[k][j] == board[k - 1][j] { down + 1 } else { 1 };
        best = best.max(across).max(down);
    }
    best
}

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let mut tokens = text.split_whitespace();
    let n: usize = tokens.next().unwrap().parse().unwrap();
    let mut board: Vec<Vec<u8>> = tokens.map(|row| row.bytes().collect()).collect();

    let mut best = (0..n).map(|i| cross(&board, i, i)).max().unwrap();
    for i in 0..n {
        for j in 0..n {
            for &(y, x) in &[(i, j + 1), (i + 1, j)] {
                if y < n && x < n {
                    let (a, b) = (board[i][j], board[y][x]);
                    board[i][j] = b;
                    board[y][x] = a;
                    best = best.max(cross(&board, i, j)).max(cross(&board, y, x));
                    board[i][j] = a;
                    board[y][x] = b;
                }
            }
        }
    }
    println!("{}", best);
}
