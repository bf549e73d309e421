import json
import zipfile

import pytest
import xlsxwriter

from annotation.places import files
from jobs.problem import Problem
from tests import coast

SQUARE = [[[124, 10], [125, 10], [125, 11], [124, 11], [124, 10]]]


@pytest.fixture
def read(tmp_path):
    def entries(content, name="places.csv"):
        if content is not None:
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        return {each.code: each for each in files.read([(tmp_path / name, name)])}

    return entries


def collection(properties, kind="Polygon", coordinates=SQUARE):
    geometry = {"type": kind, "coordinates": coordinates}
    feature = {"type": "Feature", "properties": properties, "geometry": geometry}
    return json.dumps({"type": "FeatureCollection", "features": [feature]})


def test_a_row_gives_a_place_and_the_area_around_it(read):
    found = read(coast.TABLE)
    town, province = found["XA0101"], found["XA01"]
    assert (town.name, town.parent, town.latitude, town.longitude) == (
        "Tarvolan",
        "XA01",
        11.25,
        125,
    )
    assert town.spellings == ["Tarbolan", "Tarvolan Proper"]
    assert (province.name, province.level, province.latitude) == ("Eastern Kessar", 1, 11.5)


def test_a_table_as_spreadsheets_save_it_gives_the_same_places(read):
    piped = coast.TABLE.replace(";", "|")
    header, _, rows = coast.TABLE.partition("\n")
    tags = "#loc+name,#loc +code,#loc+name+alt,#adm1+name,#adm1+code+v_pcode,#geo+lat,#geo+lon\n"
    saved = [
        coast.TABLE.encode("utf-8-sig"),
        piped.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"),
        coast.TABLE.replace(",", "\t").encode("utf-16"),
        f"Places of the coast,,,,,,\n\n{coast.TABLE},,,,,,\n",
        f"{header}\n{tags}{rows}",
        f"A,B,C,D,E,F,G\n{tags}{rows}",
        tags + rows,
        f"{coast.TABLE}Total,,,,,65.25,748.5\n",
        coast.TABLE.replace("11.25,125.0", "11°15'N,125° E"),
    ]
    clean = read(coast.TABLE)
    assert [read(each) == clean for each in saved] == [True] * len(saved)


@pytest.mark.parametrize(
    "titles",
    [
        "ADM2_EN ADM2_PCODE ADM2ALT1EN ADM1_EN ADM1_PCODE ADM0_EN ADM0_PCODE",
        "adm2_name adm2_pcode adm2_name1 adm1_name adm1_pcode adm0_name adm0_pcode",
        "admin2Name_fr admin2Pcode admin2AltName1_fr admin1Name_fr admin1Pcode admin0Name_fr x",
        "NAME_2 GID_2 VARNAME_2 NAME_1 GID_1 NAME_0 GID_0",
    ],
)
def test_boundaries_are_read_as_hdx_and_gadm_publish_them(read, titles):
    values = ["Tarvolan", "XA0101", "Tarbolan", "Kessar", "XA01", "Xanadu", "XA"]
    properties = dict(zip(titles.split(), values, strict=True)) | {"Shape_Area": 1.0, "date": None}
    found = read(collection(properties), "adm2.geojson")
    assert list(found) == ["XA01", "XA0101"]
    district = found["XA0101"]
    assert (district.level, district.parent, district.spellings) == (2, "XA01", ["Tarbolan"])
    assert (district.latitude, district.longitude, district.outline) == (10.5, 124.5, [SQUARE])


def test_the_levels_of_a_zip_or_a_workbook_become_one_gazetteer(read, tmp_path):
    province = {"ADM1_EN": "Kessar", "ADM1_PCODE": 1}
    district = {"ADM2_EN": "Tarvolan", "ADM2_PCODE": 101} | province
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("adm2.geojson", collection(district))
        archive.writestr("adm1.geojson", collection(province))
    with xlsxwriter.Workbook(tmp_path / "all.xlsx") as book:
        for row in ({"Note": "Checked in May"}, province, district):
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, row)
            sheet.write_row(1, 0, row.values())
    for name in ("all.zip", "all.xlsx"):
        assert {each.code: each.parent for each in read(None, name).values()} == {
            "1": "",
            "101": "1",
        }
    assert read(None, "all.zip")["1"].outline == [SQUARE]


def test_namesakes_without_codes_stay_apart(read):
    assert len(read("name,lat,lon\nOrrel,1,1\nOrrel,2,2\nOrrel,1,1\n")) == 2
    assert len(read("Village,District\nOrrel,Kessar\nOrrel,Velmora\n")) == 4


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "holds no places"),
        ("name,lat,lon\n", "a.csv", "holds no places"),
        ("size,colour\n1,red\n", "a.csv", "The columns are: “size”, “colour”"),
        ("name,lat,lon\nOrrel,125,11\n", "a.csv", "latitude in row 2 is “125”"),
        ("name,lat,lon\nOrrel,11,\n", "a.csv", "longitude in row 2"),
        ("name,lat,lon\nOrrel,11,5,125,2\n", "a.csv", "5 cells under 3"),
        ("name,pcode\n,X1\n", "a.csv", "row 2 has a code but no name"),
        ("name,pcode\nOrrel,8.03E+08\n", "a.csv", "rounded the code"),
        ("name,pcode,lat,lon\nOrrel,X1,1,1\nHope,X1,2,2\n", "a.csv", "“Hope” has the code X1"),
        (collection({"name": "Orrel"})[:-9], "a.geojson", "not valid JSON"),
        ('{"type": "Topology"}', "a.json", "not a GeoJSON FeatureCollection"),
        (collection({"name": "Orrel"}, "Point", [500000, 120000]), "a.geojson", "WGS 84"),
        (collection({"name": "Orrel"}, "Polygon", [1, 2]), "a.geojson", "Feature 1 is not"),
        (collection({"size": 1}), "a.geojson", "The columns are: “size”"),
        (b"\0\0\x27\x0a", "a.shp", "Save this map as GeoJSON"),
    ],
)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(read, content, name, cause):
    with pytest.raises(Problem, match=f"^{name}: .*{cause}"):
        read(content, name)
