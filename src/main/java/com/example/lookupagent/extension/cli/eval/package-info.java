/** Runs eval cases, and reports the results. */
@NullMarked
package com.example.lookupagent.extension.cli.eval;

import org.jspecify.annotations.NullMarked;
