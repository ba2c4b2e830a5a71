use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

type Rows = [[u8; 7]; 6];

pub(super) fn serialize<S: Serializer>(rows: &Rows, serializer: S) -> Result<S::Ok, S::Error> {
    rows.each_ref().map(|row| str::from_utf8(row).unwrap_or_default()).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rows, D::Error> {
    let mut rows = Rows::default();
    for (row, text) in rows.iter_mut().zip(<[String; 6]>::deserialize(deserializer)?) {
        *row = text.as_bytes().try_into().map_err(|_| de::Error::custom("a row has 7 cells"))?;
    }
    Ok(rows)
}
