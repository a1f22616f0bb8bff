"""The branches' opening hours, in a table with two rows of headings and cells that span."""

from demo_site.layout import page
from demo_site.routing import Request, Response

TABLE = """
    <h1>Branches</h1>
    <table>
      <thead>
        <tr><th rowspan="2">Region</th><th rowspan="2">Town</th>
            <th colspan="2">Weekdays</th><th colspan="2">Sunday</th></tr>
        <tr><th>Opens</th><th>Closes</th><th>Opens</th><th>Closes</th></tr>
      </thead>
      <tbody>
        <tr><th rowspan="3">North</th><td>Leeds</td>
            <td rowspan="2">9:00</td><td>18:00</td><td>11:00</td><td>16:00</td></tr>
        <tr><td>York</td><td>17:30</td><td colspan="2">Closed</td></tr>
        <tr><td>Hull</td><td>8:30</td><td>17:00</td><td>10:00</td><td>16:00</td></tr>
        <tr><th rowspan="2">South</th><td>Bath</td>
            <td>10:00</td><td>19:00</td><td colspan="2" rowspan="2">Closed</td></tr>
        <tr><td>Lewes</td><td>9:30</td><td>17:00</td></tr>
      </tbody>
    </table>"""


def branches(request: Request) -> Response:
    return page("Branches", TABLE)
