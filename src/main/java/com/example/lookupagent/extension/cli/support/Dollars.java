package com.example.lookupagent.extension.cli.support;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Formats costs, which range from millionths of a dollar for one answer to dollars for a run. */
public final class Dollars {
    private static final MathContext SIGNIFICANT_DIGITS = new MathContext(3);
    private static final int CENT_SCALE = 2;

    private Dollars() {}

    /** Shows cents, and further digits if they are among the first three significant ones. */
    public static String format(BigDecimal amount) {
        int scale = Math.max(
                CENT_SCALE,
                amount.round(SIGNIFICANT_DIGITS).stripTrailingZeros().scale());
        return "$" + amount.setScale(scale, RoundingMode.HALF_UP).toPlainString();
    }
}
