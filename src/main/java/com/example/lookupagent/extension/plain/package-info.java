/** Optional: answers questions that match a pattern from templates, without a model. */
@NullMarked
package com.example.lookupagent.extension.plain;

import org.jspecify.annotations.NullMarked;
