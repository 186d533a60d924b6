package com.example.lookupagent.text;

import com.google.re2j.Pattern;

/**
 * Recognizes the regular expressions that Java, Python and JavaScript interpret alike. OpenAI and MCP clients reject a schema
 * with any other pattern, such as one with (?i), \p{Alpha} or a lookahead.
 */
public final class PortablePattern {

    private static final String ESCAPED = "\\\\[$^\\\\.*+?()\\[\\]{}|/]";
    private static final String SHORTHAND = "\\\\[dwsDWS]";
    private static final String MEMBER = "(?:[^\\\\\\[\\]&^-]|\\\\-|" + ESCAPED + ")";
    private static final String SET = "\\[\\^?-?(?:" + SHORTHAND + "|" + MEMBER + "(?:-" + MEMBER + ")?)+-?\\]";
    private static final String REPEATABLE = String.join("|", "[^$^\\\\*+?(\\[\\]{}|]", ESCAPED, SHORTHAND, SET);
    private static final String COUNT = "(?:[*+?]|\\{\\d+(?:,\\d*)?\\})\\??";
    private static final Pattern PORTABLE =
            Pattern.compile("(?:[$^|]|\\((?:\\?:)?|(?:" + REPEATABLE + ")(?:" + COUNT + ")?)*");

    private PortablePattern() {}

    public static boolean isPortable(String pattern) {
        return PORTABLE.matches(pattern);
    }
}
