/** The {@code demo} profile: sample rows, a fixed caller, a stub model, a stub help desk and a sample shop page. Nothing depends on it. */
@NullMarked
package com.example.lookupagent.extension.demo;

import org.jspecify.annotations.NullMarked;
