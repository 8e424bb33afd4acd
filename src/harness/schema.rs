//! JSON Schemas of the protocol and of what a run stores, generated from the types.

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::{Failure, Hello, PROTOCOL, Report, ops};
use crate::diff;
use crate::verdict::{FORMAT, Kind, Verdict, pretty_json};

/// The name and text of each file in `docs/schemas/`.
pub fn schemas() -> Vec<(&'static str, String)> {
    let all = [
        ("protocol.schema.json", protocol()),
        ("report.schema.json", report::<Report>(Kind::Run)),
        ("diff-report.schema.json", report::<diff::Summary>(Kind::Diff)),
        ("failure.schema.json", SchemaGenerator::default().into_root_schema_for::<Failure>().to_value()),
    ];
    all.into_iter()
        .map(|(name, mut schema)| {
            schema.sort_all_objects();
            (name, pretty_json(&schema))
        })
        .collect()
}

/// One line, in either direction. `$defs` has `<op>.request` and `<op>.result` for each operation.
fn protocol() -> Value {
    let mut generator = SchemaGenerator::default();
    let hello = json!({"type": "object", "properties": {"protocol": {"const": PROTOCOL}}, "required": ["protocol"]});
    let mut operations = vec![("hello", hello, Hello::json_schema(&mut generator))];
    for op in ops::all() {
        operations.push((op.name, (op.request_schema)(&mut generator).to_value(), (op.result_schema)(&mut generator)));
    }
    let mut definitions: Map<String, Value> = generator.take_definitions(true);
    let (mut requests, mut results) = (Vec::new(), Vec::new());
    for (op, request, result) in operations {
        requests.push(json!({"properties": {"op": {"const": op}}, "$ref": format!("#/$defs/{op}.request")}));
        results.push(json!({"$ref": format!("#/$defs/{op}.result")}));
        definitions.extend([(format!("{op}.request"), request), (format!("{op}.result"), result.to_value())]);
    }
    let (id, why) = (json!({"type": "integer", "minimum": 0}), json!({"type": "string"}));
    let request = json!({"type": "object", "properties": {"id": id}, "required": ["id", "op"], "oneOf": requests});
    let answer = json!({
        "type": "object",
        "properties": {"id": id, "ok": {"anyOf": results}, "rejected": why, "unsupported": why},
        "required": ["id"],
        "oneOf": [{"required": ["ok"]}, {"required": ["rejected"]}, {"required": ["unsupported"]}],
    });
    definitions.extend([("request".into(), request), ("answer".into(), answer)]);
    json!({
        "$schema": generator.settings().meta_schema,
        "title": "A line of the chunkproof adapter protocol",
        "anyOf": [{"$ref": "#/$defs/request"}, {"$ref": "#/$defs/answer"}],
        "$defs": definitions,
    })
}

/// `Body`, with the fields that sealing adds.
fn report<Body: JsonSchema>(kind: Kind) -> Value {
    let mut generator = SchemaGenerator::default();
    let verdict = generator.subschema_for::<Verdict>();
    let mut schema = generator.into_root_schema_for::<Body>().to_value();
    schema["description"] = format!("The `report.json` of `chunkproof {kind}`.").into();
    schema["allOf"] = json!([{
        "properties": {
            "format": {"const": FORMAT},
            "kind": {"const": kind},
            "verdict": verdict,
            "sha256": {"type": "string", "pattern": "^[0-9a-f]{64}$"},
        },
        "required": ["format", "kind", "verdict", "sha256"],
    }]);
    schema
}
