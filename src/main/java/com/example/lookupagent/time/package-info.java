/** Timeouts. */
@NullMarked
package com.example.lookupagent.time;

import org.jspecify.annotations.NullMarked;
