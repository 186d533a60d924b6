/**
 * Tools that are declared under {@code agent.tools}: their arguments, the owner check, the column allowlist and paging.
 * The rows come from a {@code RowSource}.
 */
@NullMarked
package com.example.lookupagent.tool.declared;

import org.jspecify.annotations.NullMarked;
