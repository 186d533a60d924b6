/** Turns a question into an answer. Read {@code AnswerService} first, then {@code ToolLoop}. */
@NullMarked
package com.example.lookupagent.answer;

import org.jspecify.annotations.NullMarked;
