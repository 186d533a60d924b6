/** The commands of the jar. See docs/verify.md and docs/evals.md. */
@NullMarked
package com.example.lookupagent.extension.cli;

import org.jspecify.annotations.NullMarked;
