/** Classifies each question with the Decisions API before any lookup. Optional: nothing depends on it. */
@NullMarked
package com.example.lookupagent.extension.routing;

import org.jspecify.annotations.NullMarked;
