package com.example.lookupagent.grounding;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.lookupagent.text.Json;
import com.example.lookupagent.tool.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DocumentEvidenceTest {
    private static final Lookup SEARCH = createLookup("help", "{'query':'is it $77.77?'}", """
            {'found':true,'more':false,'rows':[
            {'title':'Returns','section':'Costs','url':'https://shop.example/returns','text':
            'The sender pays the postage of $6.50 for returns. Money is refunded to the original card. Large parcels are delivered to a pickup point.'},
            {'title':'发票','section':'开票','url':null,'text':'已付款的订单可申请发票。大件包裹送达自提点。'}]}""");
    private static final Lookup PAID = createLookup("ticket", "{'id':'T-1042'}", "{'found':true,'status':'paid'}");
    private static final Lookup MISSING = createLookup("ticket", "{'id':'T-9999'}", "{'found':false,'status':null}");

    private final GroundingValidator validator = new GroundingValidator(
            Map.of("ticket", List.of(List.of("paid", "付款"), List.of("delivered", "送达"), List.of("refunded"))),
            Map.of(),
            Set.of("help"));

    private static Lookup createLookup(String tool, String arguments, String result) {
        return Lookup.fromJson(tool, Json.parse(arguments.replace('\'', '"')), Json.parse(result.replace('\'', '"')));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | Return postage is paid by the sender.
            true  | It costs $6.50. See https://shop.example/returns.
            true  | Large parcels are delivered to pickup points.
            true  | Your money is refunded to the original card.
            true  | 已付款的订单可申请发票。
            false | It costs $77.77.
            false | See https://shop.example/refunds.
            false | It is delivered.
            false | Delivered.
            false | The parcel is delivered.
            false | Your parcel is delivered by bicycle.
            false | Your large parcel was delivered to a pickup point.
            false | Large parcel T-1042 is delivered to a pickup point.
            false | Postage is paid by the sender, and it is refunded.
            false | 大件包裹已送达自提点。
            """)
    void acceptsPoliciesButNoRecordStatusFromASection(boolean isAccepted, String answer) {
        assertThat(validator
                        .createValidator(List.of(SEARCH, PAID), Stream::empty)
                        .finish(answer)
                        .isEmpty())
                .isEqualTo(isAccepted);
    }

    @Test
    void acceptsTheStatusFoundFromASectionUnlessARecordIsMissing() {
        assertThat(validator.validateStructuredStatus(true, List.of(SEARCH))).isEmpty();
        assertThat(validator.validateStructuredStatus(true, List.of(SEARCH, MISSING)))
                .isPresent();
    }
}
