/** Unicode normalization, strict JSON, and JSON Schemas for records. */
@NullMarked
package com.example.lookupagent.text;

import org.jspecify.annotations.NullMarked;
