/** Optional: declared tools over REST and GraphQL APIs. Start reading at {@code HttpRowSource}. */
@NullMarked
package com.example.lookupagent.extension.http;

import org.jspecify.annotations.NullMarked;
