class Solution {
    public int solution(int m, int n, String[] board) {
        char[][] map = new char[m][];
        for (int i = 0; i < m; i++) map[i] = board[i].toCharArray();

        int answer = 0;
        while (true) {
            boolean[][] gone = new boolean[m][n];
            for (int i = 0; i + 1 < m; i++) {
                for (int j = 0; j + 1 < n; j++) {
                    char c = map[i][j];
                    if (c != '.' && c == map[i][j + 1] && c == map[i + 1][j] && c == map[i + 1][j + 1]) {
                        gone[i][j] = gone[i][j + 1] = gone[i + 1][j] = gone[i + 1][j + 1] = true;
                    }
                }
            }
            int count = 0;
            for (int j = 0; j < n; j++) {
                int to = m - 1;
                for (int i = m - 1; i >= 0; i--) {
                    if (gone[i][j]) count++;
                    else map[to--][j] = map[i][j];
                }
                while (to >= 0) map[to--][j] = '.';
            }
            if (count == 0) return answer;
            answer += count;
        }
    }
}
