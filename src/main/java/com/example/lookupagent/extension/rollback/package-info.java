/** Routes a percentage of callers to Chat Completions, without a restart. Optional: nothing depends on it. */
@NullMarked
package com.example.lookupagent.extension.rollback;

import org.jspecify.annotations.NullMarked;
