/** Authentication. The {@code Caller} comes from a verified JWT and from no other part of the request. */
@NullMarked
package com.example.lookupagent.security;

import org.jspecify.annotations.NullMarked;
