package com.example.lookupagent.tool.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * MySQL text as tokens, nested by parentheses and by CASE. That is enough to find the operands of a comparison. A full
 * parser such as JSqlParser rejects valid queries, for example with a column named {@code number} or {@code uuid}.
 */
sealed interface SqlNode {
    /** Matches a parameter, a possibly qualified name or a masked literal, an operator, or any other character. */
    Pattern TOKEN = Pattern.compile(":\\w+|[\\p{L}\\p{N}_$@.]+|<=>|<>|!=|<=|>=|<<|>>|->>?|&&|\\|\\||\\S");

    /**
     * One token.
     *
     * @param key the token in lower case, or underscores for a literal
     * @param text the token as written, after the whitespace and comments that precede it
     * @param index its position in the query, which makes each use of a parameter distinct
     */
    record Token(String key, String text, int index) implements SqlNode {}

    /** The nodes between a pair of parentheses, or between CASE and END. */
    record Group(Token open, List<SqlNode> children, String closingText) implements SqlNode {
        @Override
        public String key() {
            return open.key();
        }
    }

    /** Returns the key of the node's first token. */
    String key();

    static List<SqlNode> parse(String sql) {
        List<Token> tokens = new ArrayList<>();
        Matcher token = TOKEN.matcher(SqlText.maskMySql(sql));
        for (int start = 0; token.find(); start = token.end()) {
            tokens.add(new Token(
                    token.group().toLowerCase(Locale.ROOT), sql.substring(start, token.end()), token.start()));
        }
        return parseUntil("", new ArrayDeque<>(tokens));
    }

    private static List<SqlNode> parseUntil(String closingKey, Deque<Token> tokens) {
        List<SqlNode> nodes = new ArrayList<>();
        while (!tokens.isEmpty() && !tokens.getFirst().key().equals(closingKey)) {
            Token token = tokens.removeFirst();
            if (token.key().equals("(") || token.key().equals("case")) {
                List<SqlNode> children = parseUntil(token.key().equals("(") ? ")" : "end", tokens);
                // The database reports a group that is not closed.
                nodes.add(new Group(
                        token,
                        children,
                        tokens.isEmpty() ? "" : tokens.removeFirst().text()));
            } else {
                nodes.add(token);
            }
        }
        return nodes;
    }
}
