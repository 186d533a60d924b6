/** Application-wide beans, derived defaults, and the validation of properties at start-up. */
@NullMarked
package com.example.lookupagent.config;

import org.jspecify.annotations.NullMarked;
