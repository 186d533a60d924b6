/** The {@code Model} extension point, with its retry, circuit breaker and metrics decorators. It has no wire format. */
@NullMarked
package com.example.lookupagent.model;

import org.jspecify.annotations.NullMarked;
