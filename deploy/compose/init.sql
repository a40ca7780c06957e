-- The owner is no superuser, so row-level security binds it too.
\set password `cat /etc/neverwho/secrets/owner-password`
CREATE ROLE neverwho_owner LOGIN CREATEROLE PASSWORD :'password';
CREATE DATABASE neverwho OWNER neverwho_owner;
\connect neverwho
CREATE EXTENSION vector;
