/** A service that answers questions through a model with read-only tools. Start reading at {@code answer.AnswerService}. */
@NullMarked
package com.example.lookupagent;

import org.jspecify.annotations.NullMarked;
