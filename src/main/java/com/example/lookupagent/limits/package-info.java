/** Rate limits, token budgets and load shedding. */
@NullMarked
package com.example.lookupagent.limits;

import org.jspecify.annotations.NullMarked;
