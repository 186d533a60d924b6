/** The external systems that the service depends on, described so that a command can check them. */
@NullMarked
package com.example.lookupagent.dependency;

import org.jspecify.annotations.NullMarked;
