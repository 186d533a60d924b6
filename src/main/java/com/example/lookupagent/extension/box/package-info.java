/** The sample of a tool that needs code. Optional: nothing depends on it. */
@NullMarked
package com.example.lookupagent.extension.box;

import org.jspecify.annotations.NullMarked;
