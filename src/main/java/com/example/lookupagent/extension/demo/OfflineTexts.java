package com.example.lookupagent.extension.demo;

import com.example.lookupagent.extension.plain.Language;
import java.util.List;

/**
 * The offline model's text in one language.
 *
 * @param missingRecord a format string, whose argument is the record's name
 * @param examples questions that cause a prefetch. They name no record, because grounding rejects an id that was not looked up
 */
record OfflineTexts(
        String namedLabel,
        String listLabel,
        String helpLabel,
        String previousLabel,
        String missingRecord,
        String fallback,
        List<String> examples) {
    static final OfflineTexts ENGLISH = new OfflineTexts(
            "Prefetched, because your question names it:",
            "A list that was prefetched for your question:",
            "The closest help section:",
            "Prefetched, because the previous answer or this page shows it:",
            "The service prefetched no record for %s.",
            "I am a stub for a real model, and only present what the service prefetches. It found nothing for this question."
                    + " Choose “Talk to a person”, or try an example:",
            List.of("Where is my order?", "What is in my boxes?", "What does a return cost?"));

    static final OfflineTexts CHINESE = new OfflineTexts(
            "按问题中提到的记录预取：",
            "为这个问题预取的列表：",
            "最接近的帮助内容：",
            "按上一个回答或当前页面预取：",
            "服务没有预取到%s的记录。",
            "我是代替真实模型的模拟程序，只展示服务预取的内容，而这个问题没有预取到内容。你可以选择“转人工”，或试试这些问题：",
            List.of("我的订单到哪了？", "我的收纳盒里有什么？", "退货运费谁出？"));

    static OfflineTexts forQuestion(String question) {
        return Language.containsChinese(question) ? CHINESE : ENGLISH;
    }

    String formatFallback() {
        return fallback + "\n" + String.join("\n", examples);
    }
}
