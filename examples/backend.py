"""From "I have signed in customer C001" to an answer.

export NEVERWHO_CREDENTIAL=$(neverwho credential create customer --tenant sample)
"""

import os

from neverwho.sdk import Client

with Client() as client:
    customer = client.act_for("C001", os.environ["NEVERWHO_CREDENTIAL"])
    answer = customer.ask("How much did I deposit this month?")
    print(answer.text)
    print(customer.ask("And last month?", history=[answer]).text)
