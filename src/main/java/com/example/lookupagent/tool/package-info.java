/** The {@code Tool} extension point, the registry that validates every call, and the executor that runs it. */
@NullMarked
package com.example.lookupagent.tool;

import org.jspecify.annotations.NullMarked;
