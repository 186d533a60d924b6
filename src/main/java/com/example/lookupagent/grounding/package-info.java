/** Validates an answer against its lookups, without a model. The entry point is {@code GroundingValidator}. */
@NullMarked
package com.example.lookupagent.grounding;

import org.jspecify.annotations.NullMarked;
