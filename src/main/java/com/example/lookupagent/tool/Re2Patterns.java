package com.example.lookupagent.tool;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/** Compiles an operator's regular expressions with RE2, which matches in linear time and so cannot be made to hang. */
public final class Re2Patterns {
    private Re2Patterns() {}

    public static Pattern compile(String property, String pattern, int flags) {
        try {
            return Pattern.compile(Folding.trim(pattern), flags);
        } catch (PatternSyntaxException e) {
            throw new InvalidPropertyException(
                    property, "is not a valid RE2 regular expression: " + e.getDescription() + ".");
        }
    }
}
