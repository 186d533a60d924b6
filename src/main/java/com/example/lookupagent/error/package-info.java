/** The API's error codes, and the exceptions for a failed request and for an invalid property. */
@NullMarked
package com.example.lookupagent.error;

import org.jspecify.annotations.NullMarked;
