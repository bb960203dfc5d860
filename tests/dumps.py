"""Small SQL dumps, written as `mysqldump` writes them."""

import gzip
import re

ESCAPES = {b"\0": b"0", b"\n": b"n", b"\r": b"r", b"\x1a": b"Z"}


def literal(value):
    if value is None:
        return b"NULL"
    if isinstance(value, int | float):
        return repr(value).encode()
    data = value.encode() if isinstance(value, str) else value
    escaped = re.sub(rb"""[\0\n\r\x1a'"\\]""", lambda m: b"\\" + ESCAPES.get(m[0], m[0]), data)
    return b"'" + escaped + b"'"


def dump_text(table, columns, rows, *, row_per_line=False, rows_per_insert=3, wiki="enwiki"):
    declared = "".join(f"  `{name}` varbinary(255) NOT NULL DEFAULT '',\n" for name in columns)
    header = (
        "/*M!999999\\- enable the sandbox mode */ \n"
        f"-- MariaDB dump 10.19\n--\n-- Host: localhost    Database: {wiki}\n\n"
        "/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;\n"
        f"DROP TABLE IF EXISTS `{table}`;\n"
        f"CREATE TABLE `{table}` (\n{declared}  PRIMARY KEY (`{columns[0]}`,`{columns[-1]}`)\n"
        f") ENGINE=InnoDB;\n\n/*!40000 ALTER TABLE `{table}` DISABLE KEYS */;\n"
    )
    tuples = [b"(" + b",".join(map(literal, row)) + b")" for row in rows]
    gap, comma = (b"\n", b",\n") if row_per_line else (b" ", b",")
    inserts = [
        f"INSERT INTO `{table}` VALUES".encode()
        + gap
        + comma.join(tuples[at : at + rows_per_insert])
        + b";\n"
        for at in range(0, len(tuples), rows_per_insert)
    ]
    footer = f"/*!40000 ALTER TABLE `{table}` ENABLE KEYS */;\n\n-- Dump completed on 2027-01-01\n"
    return b"".join([header.encode(), *inserts, footer.encode()])


def write_wiki(folder, pages, *, old_columns=False, without=(), **layout):
    """Write every table for {title: {links, categories, redirect, properties, addresses}}."""
    ids = {title: 10 + 3 * at for at, title in enumerate(pages)}
    targets = {}

    def split(title):
        prefix, _, rest = title.partition(":")
        namespace = {"Talk": 1, "Help": 12, "Category": 14}.get(prefix, 0)
        return namespace, (rest if namespace else title).replace(" ", "_")

    def target(title):
        return targets.setdefault(split(title), len(targets) + 1)

    def each(field):
        return [(ids[title], item) for title, page in pages.items() for item in page.get(field, ())]

    tables = {
        # Not in MediaWiki's order, which must not matter.
        "page": (
            "page_namespace page_title page_random page_id page_is_redirect page_lang",
            [(*split(t), 0.5, ids[t], int("redirect" in page), None) for t, page in pages.items()],
        ),
        "redirect": (
            "rd_from rd_namespace rd_title rd_interwiki rd_fragment",
            [
                (ids[title], *split(page["redirect"]), page.get("interwiki"), "")
                for title, page in pages.items()
                if "redirect" in page
            ],
        ),
        "page_props": (
            "pp_page pp_propname pp_value pp_sortkey",
            [(page, *pair, None) for page, pair in each("properties")],
        ),
    }
    links, filed, addresses = each("links"), each("categories"), each("addresses")
    if old_columns:
        tables["pagelinks"] = "pl_from pl_namespace pl_title", [(p, *split(t)) for p, t in links]
        tables["categorylinks"] = "cl_from cl_to", [(p, split(t)[1]) for p, t in filed]
        tables["externallinks"] = "el_from el_to", [(p, f"https://{a}") for p, a in addresses]
    else:
        tables["pagelinks"] = (
            "pl_from pl_from_namespace pl_target_id",
            [(page, 0, target(title)) for page, title in links],
        )
        tables["categorylinks"] = (
            "cl_from cl_sortkey cl_target_id",
            [(page, b"\xff'),(\n", target(f"Category:{title}")) for page, title in filed],
        )
        tables["linktarget"] = "lt_id lt_namespace lt_title", [(n, *t) for t, n in targets.items()]
        parted = [(page, *address.split("/", 1)) for page, address in addresses]
        tables["externallinks"] = (
            "el_from el_to_domain_index el_to_path",
            [
                (page, f"https://{'.'.join(host.split('.')[::-1])}.", f"/{path}")
                for page, host, path in parted
            ],
        )
    folder.mkdir(exist_ok=True)
    for table, (columns, rows) in tables.items():
        if table not in without:
            text = dump_text(table, columns.split(), rows, **layout)
            (folder / f"enwiki-20270101-{table}.sql.gz").write_bytes(gzip.compress(text))
    return folder
